"""Binding a mesh to its joints."""
