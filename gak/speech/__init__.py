"""What the Speak page works on, without Streamlit. Its words are also a set on every other page.

A recording becomes a take, which joins the visitor's `words`. `nearest` says whether a new take is
like any of them.
"""
