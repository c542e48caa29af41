package org.enablegrid.transfer.model;

/** The checksums that a site computes where the file lies. */
public enum ChecksumAlgorithm {
  ADLER32,
  CRC32C,
  MD5,
  SHA256
}
