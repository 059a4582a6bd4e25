/** The version in package.json, filled in by the bundler. */
declare const PRODUCT_VERSION: string;
