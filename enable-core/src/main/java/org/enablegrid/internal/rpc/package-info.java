/** XML-RPC: its documents, the structs that Enable's methods exchange, and a client. */
@NullMarked
package org.enablegrid.internal.rpc;

import org.jspecify.annotations.NullMarked;
