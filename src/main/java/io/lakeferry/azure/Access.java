package io.lakeferry.azure;

import java.util.List;

/** What a login must be able to do in a container. */
public enum Access {
    READ("Storage Blob Data Reader"),
    WRITE("Storage Blob Data Contributor");

    private final String role;

    Access(String role) {
        this.role = role;
    }

    String role() {
        return role;
    }

    List<String> rights() {
        return this == READ ? List.of("read", "list") : List.of("read", "write", "delete", "list");
    }
}
