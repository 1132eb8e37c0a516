"""The parts of the Alignment page, which the Start page introduces."""
