module warpline

go 1.26
