"""The parts that belong to one page, under its name. The pages themselves are in pages/."""
