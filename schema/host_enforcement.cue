
// How a host applies its permission rules.
#Enforcement: {
}
