# Time dtwclust's GAK on the series in a folder. Arguments: the folder, channels, sigma, T (0 for no band).
suppressMessages(library(dtwclust))
arguments <- commandArgs(trailingOnly = TRUE)
path <- function(name) file.path(arguments[1], name)
numbers <- as.numeric(arguments[-1])
read <- function(name) readBin(path(name), "double", file.size(path(name)) / 8)

lengths <- read("lengths")
points <- matrix(read("values"), ncol = numbers[1], byrow = TRUE)
series <- unname(lapply(split(seq_len(nrow(points)), rep(seq_along(lengths), lengths)), function(at) points[at, ]))
gak <- function(x) proxy::dist(x, method = "gak", sigma = numbers[2], window.size = if (numbers[3] > 0) numbers[3])

invisible(gak(series[1:2]))
seconds <- system.time(distances <- gak(series))[["elapsed"]]
writeBin(c(seconds, 1 - as.vector(as.matrix(distances))), path("result"))
