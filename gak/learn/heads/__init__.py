"""From rows of kernel values to answers. Each head is a frozen value that a function fits."""
