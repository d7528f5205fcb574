# Route 3 of 3: deletes one file that the stage no longer needs. Several run at once.
# With stage.keep=true the parts do not come here. A file that is already gone is no error.
#
# Body                                    The file's name
# With Blob storage:
#   CamelAzureStorageBlobBlobContainerName  stage.container
#   CamelAzureStorageBlobBlobName           stage.path, a slash and the file's name
#   #blobClient                             Holds the account, login and proxy; retries each request.
# With the embedded warehouse:
#   CamelFileName                           The file's name
#   CamelFilePath                           The file, a java.nio.file.Path
- route:
    id: cleanup
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:cleanup
      steps:
        - choice:
            precondition: true
            when:
              - simple: "{{lakeferry.embedded}}"
                steps:
                  - bean:
                      beanType: java.nio.file.Files
                      method: deleteIfExists(${header.CamelFilePath})
            otherwise:
              steps:
                - to:
                    uri: azure-storage-blob:stage
                    parameters:
                      serviceClient: "#blobClient"
                      operation: deleteBlob
