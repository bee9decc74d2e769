"""The commands. Each module here is one, named after it, unless its name starts with "_".

A module's docstring is its help; `configure(parser)` adds its arguments and `run(arguments)`
does the work. It reports bad input by raising InputError.
"""
