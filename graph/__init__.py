"""From rows of triples to a merged graph, and from that to files."""
