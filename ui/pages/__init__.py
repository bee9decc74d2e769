"""The pages. Each is the module or folder of its name here, and calls its class PAGE."""
