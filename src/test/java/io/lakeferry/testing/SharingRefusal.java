package io.lakeferry.testing;

/** An error that the sharing server or its storage answers with. */
final class SharingRefusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;
    final String code;

    SharingRefusal(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    static SharingRefusal invalid(String message) {
        return new SharingRefusal(400, "INVALID_PARAMETER_VALUE", message);
    }

    static SharingRefusal missing(String what) {
        return new SharingRefusal(404, "RESOURCE_DOES_NOT_EXIST", what + " does not exist");
    }
}
