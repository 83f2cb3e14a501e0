"""The release. It is here, in the lowest layer, because the cache's keys hold it."""

VERSION = "0.1.0"
