package org.junit.platform.launcher.core;

public final class LauncherDiscoveryRequestBuilder {
    public static native LauncherDiscoveryRequestBuilder request();
    public native LauncherDiscoveryRequestBuilder selectors(java.util.List<? extends org.junit.platform.engine.DiscoverySelector> all);
    public native LauncherDiscoveryRequestBuilder configurationParameter(String key, String value);
    public native org.junit.platform.launcher.LauncherDiscoveryRequest build();
}
