"""The routes under /api/, one module to a subject. They only translate: the work is done further down."""
