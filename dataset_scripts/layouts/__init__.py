"""The layouts of labelling tools and research code. Each reader turns a record into rows.

A reader yields extraction rows or classification rows, whichever its layout is nearer to. It may
leave an entity's offsets as `None`. It calls `note` for whatever it cannot represent.
"""
