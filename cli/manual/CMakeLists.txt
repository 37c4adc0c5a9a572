# The man page and the shell's completion.
