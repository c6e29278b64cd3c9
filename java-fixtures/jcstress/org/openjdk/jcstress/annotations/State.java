package org.openjdk.jcstress.annotations;

import java.lang.annotation.*;

/** Stands in for jcstress's type of this name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface State {}
