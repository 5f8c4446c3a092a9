"""The operations, one module for each noun. Each calls the loaders, forms and actions of the pages."""
