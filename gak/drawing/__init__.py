"""What the Draw page works on, without Streamlit. Its drawings are also a set on every other page.

A pen's track becomes a stroke (`strokes`), which joins the visitor's `drawings`.
`nearest` classifies a new stroke, and `pictures` shows the result.
"""
