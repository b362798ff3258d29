//! A sea-of-nodes graph and optimization passes for languages with closures.
