export {
  type Checkpoint,
  type CheckpointKey,
  checkpointKey,
  type CheckpointResult,
  keyFingerprint,
  readUnverifiedCheckpoint,
  sealExport,
  signCheckpoint,
  verifierKey,
  verifyCheckpoint,
  verifyExportSeal,
} from './checkpoint.js';
export { emptyRoot, leafHash, nodeHash } from './hashing.js';
export {
  consistencyRanges,
  type ConsistencyClaim,
  type InclusionClaim,
  inclusionRanges,
  type TreeHead,
  verifyConsistency,
  verifyInclusion,
} from './proofs.js';
export {
  type FetchPlan,
  hashRanges,
  type LeafRange,
  type MerkleNode,
  planFetch,
  type Subtree,
} from './subtrees.js';
export { type Frontier, MerkleTree } from './tree.js';
