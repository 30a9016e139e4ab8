/* eslint-disable @nx/enforce-module-boundaries --
 * npm cannot bundle one workspace into another's tarball, so these pure files are compiled into this package
 * (see tsconfig.json). It then has no dependencies, and signs and reads JSON with the server's own code. */
export { canonical, sameJson } from '../../contracts/src/json/canonical.js';
export { ExactJson, stringify } from '../../contracts/src/json/exact-json.js';
export { passphraseFingerprint, signatures, type SignedMessage } from '../../crypto/src/signatures.js';
export { sameSecret, sha256 } from '../../crypto/src/tokens.js';
