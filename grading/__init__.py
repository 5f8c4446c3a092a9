"""Reading typed answers and marking them."""
