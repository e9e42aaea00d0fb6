// This file only keeps the go command out of this folder and its node_modules.
module krait-web
