package org.junit.platform.launcher.core;

public interface LauncherConfig {
    static Builder builder() {
        return null;
    }
    
    class Builder {
        public native Builder enableTestExecutionListenerAutoRegistration(boolean isEnabled);
        public native LauncherConfig build();
    }
}
