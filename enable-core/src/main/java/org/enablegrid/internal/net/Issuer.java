package org.enablegrid.internal.net;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An outside issuer of WLCG tokens or SciTokens that a site trusts.
 *
 * @param url exactly as in the tokens' {@code iss}
 * @param basePath the directory, below the root, from which the tokens' paths start
 * @param audiences what tokens may call this site
 * @param keyFile a JWK set; null to ask the issuer
 */
public record Issuer(
    String url,
    String basePath,
    List<String> audiences,
    @Nullable Path keyFile,
    boolean mayDialOut) {}
