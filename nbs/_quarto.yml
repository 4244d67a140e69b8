# The settings are at the top of the repository.
project:
  type: website

metadata-files: [../_quarto.yml]
