package org.openjdk.jcstress.annotations;

/** Stands in for jcstress's type of this name. */
public enum Mode { Continuous, Termination }
