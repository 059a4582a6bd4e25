/** The version in package.json, filled in by the bundler. */
declare const PRODUCT_VERSION: string;

/** In an entry.ts that the build gives to `bundleCached`: the bundle of the main.ts beside it, as text. */
declare const QUOTED_BUNDLE: string;
