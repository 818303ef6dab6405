/** A value that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What tells one piece of work from another. It is opaque. */
export type Correlation = Readonly<Record<string, string>>;
