# Camel's own file: source. It moves a file into drop/.done once its rows are committed.
# A file that fails stays where it is, and the status command says why.
- route:
    id: drop
    from:
      uri: file:drop
      parameters:
        move: .done
        # Senders write under one of these names, and rename the file when it is whole.
        excludeExt: part,tmp
        sortBy: "file:modified"
        # Camel tries a file that failed again at every poll, and logs each time.
        delay: 5000
      steps:
        # No aggregate before this step and no handled error: Camel would move a file that had not loaded.
        - to: lakeferry:orders
