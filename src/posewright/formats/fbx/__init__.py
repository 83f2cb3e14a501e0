"""FBX and OBJ files, which ufbx reads in a child process, made into glTF documents.

`loading` is the parent's side. The other modules run only in the child.
"""
