"""The shared shell, controls and caches of the Streamlit app."""
