"""From a file to a `Dataset`, in five stages: formats, cells, layout, records and assemble."""
