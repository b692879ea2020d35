"""The running agent: it joins cameras, the journal, the records and the outputs, and supervises them."""
