//! The names that stack traces give to functions whose `name` says too little. See [`FunctionCode::label`].
//!
//! [`FunctionCode::label`]: crate::FunctionCode::label

use oxc_ast::ast::{AssignmentExpression, AssignmentTarget, Expression};

use crate::Text;

/// A longer chain of properties is known by its end.
const MAX_PARTS: usize = 4;

/// `Shop.buy`, for the method `buy` of the class `Shop`.
pub(super) fn of_method(class: &Text, method: &Text) -> Option<Text> {
    if class.is_empty() || method.is_empty() {
        return None;
    }
    Some(format!("{class}.{method}").as_str().into())
}

/// `Dog.bark`, for `Dog.prototype.bark = function () {}`.
pub(super) fn of_assigned_function(it: &AssignmentExpression<'_>) -> Option<Text> {
    let AssignmentTarget::StaticMemberExpression(target) = &it.left else { return None };
    if !it.right.is_function() {
        return None;
    }
    let mut parts = vec![target.property.name.as_str()];
    let mut object = &target.object;
    while let Expression::StaticMemberExpression(member) = object
        && parts.len() < MAX_PARTS
    {
        if member.property.name != "prototype" {
            parts.push(member.property.name.as_str());
        }
        object = &member.object;
    }
    if let Expression::Identifier(root) = object {
        parts.push(root.name.as_str());
    }
    parts.reverse();
    Some(parts.join(".").as_str().into())
}
