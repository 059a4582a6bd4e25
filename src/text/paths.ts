import isPathInside from 'is-path-inside';

/** Whether a path is this folder or lies below it. Both are absolute, and links are not followed. */
export const isWithin = (file: string, folder: string): boolean => isPathInside(`${file}/_`, folder);
