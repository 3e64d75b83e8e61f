// How many nodes have each label, and how many relationships each type. The server keeps these counts.
RETURN { {{counts}} }
