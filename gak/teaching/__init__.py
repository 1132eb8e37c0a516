"""What the Draw and Speak pages share, without Streamlit.

A visitor's `board` holds `examples` in named classes. `nearest` classifies a new one, and `bars`
shows the result.
"""
