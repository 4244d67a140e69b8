project:
  type: website
  output-dir: _docs

format:
  html:
    theme: default
    css: styles.css
    toc: true
    code-overflow: wrap
    grid:
      sidebar-width: 230px
      body-width: 950px
      margin-width: 170px
    html-math-method:
      method: katex
      url: /katex/

# There is no site-url: every link is relative, so the site works under any path and from a folder.
website:
  title: gae-nb
  navbar:
    background: primary
    search: true
  page-navigation: true
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index.ipynb
      - section: Tutorials
        contents: tutorials/*.ipynb
      - section: The book
        contents: derivations/*.ipynb
      - section: API reference
        href: reference.ipynb
        contents: reference/*.ipynb
      - section: Results
        contents: results/*.ipynb
      - contributing.ipynb
      - section: Library
        contents:
          - section: utils
            contents: library/utils/*.ipynb
          - section: preprocessing
            contents: library/preprocessing/*.ipynb
          - section: neighbors
            contents: library/neighbors/*.ipynb
          - section: relations
            contents: library/relations/*.ipynb
          - section: training
            contents: library/training/*.ipynb
          - section: autoencoder
            contents: library/autoencoder/*.ipynb
          - section: kernel
            contents: library/kernel/*.ipynb
          - section: layout
            contents: library/layout/*.ipynb
          - section: persistence
            contents: library/persistence/**/*.ipynb
          - section: estimators
            contents: library/estimators/*.ipynb
          - section: evaluation
            contents: library/evaluation/*.ipynb
          - library/datasets.ipynb
          - library/demo.ipynb
          - library/conftest.ipynb
