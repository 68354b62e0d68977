"""The sample study's pictures, drawn in code so that no picture or font file has to ship."""
