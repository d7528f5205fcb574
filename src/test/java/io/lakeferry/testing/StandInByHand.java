package io.lakeferry.testing;

/** Starts Azurite and the stand-in for trials by hand, prints settings that reach them, and waits to be ended. */
public final class StandInByHand {
    private StandInByHand() {}

    public static void main(String[] arguments) throws InterruptedException {
        Azurite azurite = Azurite.shared();
        StandIn standIn = StandIn.shared();
        System.out.println("stage.account=" + azurite.account());
        System.out.println("stage.container=" + azurite.newContainer());
        System.out.println("stage.key=" + azurite.key());
        System.out.println("stage.endpoint=" + azurite.endpoint());
        System.out.println("warehouse.url=" + standIn.url(StandIn.Protocol.THRIFT));
        System.out.println("warehouse.token=" + standIn.token());
        Thread.currentThread().join();
    }
}
