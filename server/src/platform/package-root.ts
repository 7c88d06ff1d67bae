import { existsSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

/** The folder that holds package.json, whether this code runs from source or from the bundle. */
export const packageRoot: string = dirname(findPackageJSON(import.meta.url) ?? '');

export const isCheckout: boolean = existsSync(join(packageRoot, 'server/src'));
