package org.openjdk.jcstress.annotations;

/** Stands in for jcstress's type of this name. */
public enum Expect { ACCEPTABLE, ACCEPTABLE_INTERESTING, FORBIDDEN }
