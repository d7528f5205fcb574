# Route 1 of 3: puts one part into the stage. Several run at once.
#
# Body                                    The part, a java.io.File. Lakeferry deletes it afterwards.
# With Blob storage:
#   CamelAzureStorageBlobBlobContainerName  stage.container
#   CamelAzureStorageBlobBlobName           stage.path, a slash and the part's name
#   #blobClient                             Holds the account, login and proxy; checksums and retries each request.
# With the embedded warehouse:
#   CamelFileName                           The part's name
#   CamelFileLocalWorkPath                  The part under a temporary name, synced to disk; file: renames it.
#   #stageFolder                            The stage folder
#
# Keep the name, and let errors pass: COPY INTO asks for this very name, and Lakeferry explains what failed.
- route:
    id: stage
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:stage
      steps:
        - choice:
            precondition: true
            when:
              - simple: "{{lakeferry.embedded}}"
                steps:
                  - to:
                      uri: file:stage
                      parameters:
                        file: "#stageFolder"
            otherwise:
              steps:
                - to:
                    uri: azure-storage-blob:stage
                    parameters:
                      serviceClient: "#blobClient"
                      operation: uploadBlockBlobChunked
                      maxSingleUploadSize: 8388608
                      blockSize: 8388608
                      maxConcurrency: 4
