package org.enablegrid.transfer.internal.serve;

import java.util.OptionalInt;
import org.enablegrid.EnableServer;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * What all the sessions of one server share.
 *
 * @param storage null for a server that only gives advice
 * @param fileMode overrides the mode of files written
 * @param directoryMode likewise for directories
 * @param authorities whom the server trusts at URLs; it holds nothing to show there
 */
public record Serving(
    Network network,
    DiskPool pool,
    @Nullable Storage storage,
    OptionalInt fileMode,
    OptionalInt directoryMode,
    KernelLimits kernel,
    TokenAuthority tokens,
    DialPolicy dialPolicy,
    Credentials authorities,
    EnableServer advice,
    Guards guards) {}
