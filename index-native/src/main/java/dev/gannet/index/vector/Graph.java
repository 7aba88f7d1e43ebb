package dev.gannet.index.vector;

import java.util.List;

/**
 * A hierarchical navigable small world (Malkov and Yashunin, arXiv 1603.09320).
 *
 * @param layers from the bottom up
 * @param entry where walks start: a member of the top layer
 */
record Graph(List<Layer> layers, int entry) {}
