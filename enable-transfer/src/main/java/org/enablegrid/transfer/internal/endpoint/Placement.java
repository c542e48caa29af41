package org.enablegrid.transfer.internal.endpoint;

import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.IfExists;

/**
 * What a sink is asked to make.
 *
 * @param info the entry, with its path at the destination
 * @param ifExists for a directory, anything but {@code REPLACE} leaves its time and mode alone
 * @param claim names the job at the top of a tree, so that two runs of it cannot overlap; else
 *     empty
 */
public record Placement(FileInfo info, IfExists ifExists, String claim) {}
